test_programs += {'light/formulas': [document], 'light/keys': [document], 'light/reuse': [document]}
