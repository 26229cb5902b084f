foreach name : ['damage', 'same', 'world']
  test_programs += {'compiled/' + name: [level, render, writers]}
endforeach
