foreach name : ['damage', 'format', 'same', 'world']
  test_programs += {'compiled/' + name: [viewer]}
endforeach
