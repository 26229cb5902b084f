includes = include_directories('.', '../include', '../shaders')

# The core links only the C library, libm and OpenMP.
core_sources = []
subdir('base')
subdir('geometry')
subdir('source')
subdir('level')
subdir('compile')
subdir('motion')
subdir('view')
subdir('collide')
subdir('walk')
subdir('way')
subdir('draw')
subdir('solid')
subdir('store')
cc.has_header('xxhash.h', required: true)
core_needs = [cc.find_library('m')]
# WebAssembly has no OpenMP, and there the core runs on one thread.
if host_machine.system() != 'emscripten'
  core_needs += dependency('openmp')
endif
core_archive = static_library(
  'core',
  core_sources,
  c_args: strict_warnings + (host_machine.system() == 'linux' ? ['-fno-semantic-interposition'] : []),
  dependencies: core_needs,
  include_directories: includes,
  pic: true,
  # Whatever a parent project has set. libcleave is made from the objects' machine code.
  override_options: ['c_std=c11', 'b_lto=false', 'unity=off'],
)
core = declare_dependency(
  link_with: core_archive,
  dependencies: core_needs,
  include_directories: includes,
)

if not with_program
  subdir_done()
endif

glib = dependency('glib-2.0', include_type: 'system')
jansson = dependency('jansson', include_type: 'system')
stb = dependency('stb', include_type: 'system')

# What platform/lazy_library.h loads on first use. The folders add to these: libraries by the names
# of their files, and Cleave's own shared modules.
lazy_libraries = {}
lazy_modules = []

subdir('platform')
subdir('formats')
subdir('document')
subdir('inspect')
subdir('check')
subdir('render')
subdir('viewer')
subdir('cli')

# A library is loaded by its soname, as if it had been linked. The linker leaves it out, since the
# program calls none of its functions directly.
lazy_paths = {}
objdump = find_program('objdump')
foreach name, library : lazy_libraries
  search = library.type_name() == 'pkgconfig' ? ['-B', library.get_variable('libdir')] : []
  file = run_command(cc.cmd_array(), search, '-print-file-name=' + name + '.so', check: true)
  headers = run_command(objdump, '-p', file.stdout().strip(), check: true).stdout()
  soname = headers.split('SONAME')[1].split()[0]
  lazy_paths += {name: soname}
endforeach
foreach module : lazy_modules
  lazy_paths += {'lib' + module.name(): module.full_path()}
endforeach
lazy_files = configuration_data()
all_paths = []
foreach name, path : lazy_paths
  lazy_files.set_quoted('LAZY_FILE_' + name, path)
  all_paths += path
endforeach
lazy_files.set_quoted('LAZY_FILES', ':'.join(all_paths))
configure_file(output: 'lazy_files.h', configuration: lazy_files)
