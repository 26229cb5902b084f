outings = declare_dependency(sources: files('outing.c'), dependencies: document)
intrusions = declare_dependency(sources: files('intrusion.c'))
test_programs += {'walk/body': outings, 'walk/machines': outings, 'walk/random': [outings, intrusions]}
test_programs += {'walk/strict': outings}
