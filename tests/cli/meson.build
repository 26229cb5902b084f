foreach name : ['info', 'limits', 'render', 'start', 'usage', 'volumes']
  test_programs += {'cli/' + name: []}
endforeach
test_programs += {'cli/terrain': []}
test_programs += {'cli/cells': [formats]}
test_programs += {'cli/compiled': [document]}
test_programs += {'cli/movers': []}
test_programs += {'cli/progress': []}
