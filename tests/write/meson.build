foreach name : ['model', 'svg']
  test_programs += {'write/' + name: []}
endforeach
test_programs += {'write/file': formats, 'write/inputs': formats}
