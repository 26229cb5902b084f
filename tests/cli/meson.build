foreach name : ['info', 'render', 'usage']
  test_programs += {'cli/' + name: []}
endforeach
test_programs += {'cli/terrain': []}
