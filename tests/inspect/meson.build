test_programs += {'inspect/tree': [inspect, level]}
