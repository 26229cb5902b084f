foreach name : ['assimp', 'files', 'level', 'obj', 'real_files', 'scanner']
  test_programs += {'read/' + name: readers}
endforeach
