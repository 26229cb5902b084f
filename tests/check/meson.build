foreach name : ['doom', 'frames', 'pictures', 'quake', 'shipped']
  test_programs += {'check/' + name: check}
endforeach
