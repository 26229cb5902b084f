foreach name : ['damage', 'format', 'same', 'world']
  test_programs += {'compiled/' + name: [level, render, writers]}
endforeach
