desktop = declare_dependency(sources: files('desktop.c'), dependencies: [dependency('x11'), formats])
foreach name : ['keys', 'navigation', 'solids', 'wayland', 'window']
  test_programs += {'viewer/' + name: desktop}
endforeach
test_programs += {'viewer/loading': desktop, 'viewer/reloads': [desktop, viewer], 'viewer/text': viewer}
test_programs += {'viewer/inspector': [desktop, document], 'viewer/walking': desktop}
test_programs += {'viewer/report': [desktop, document]}
test_programs += {'viewer/graphics': viewer, 'viewer/portals': viewer}
