foreach name : []
  test_programs += {'write/' + name: [level]}
endforeach
