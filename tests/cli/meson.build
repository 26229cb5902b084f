foreach name : ['info', 'limits', 'render', 'usage']
  test_programs += {'cli/' + name: []}
endforeach
test_programs += {'cli/terrain': []}
test_programs += {'cli/cells': [readers]}
test_programs += {'cli/compiled': [level]}
test_programs += {'cli/movers': []}
test_programs += {'cli/progress': []}
