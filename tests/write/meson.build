foreach name : ['file', 'model', 'svg']
  test_programs += {'write/' + name: []}
endforeach
