test_programs += {'inspect/tree': [inspect, document]}
