find_program(NPM NAMES npm.cmd npm NAMES_PER_DIR REQUIRED)
find_program(NODE node REQUIRED)
set(esbuild ${NPM} exec --offline -- esbuild)

set(packages ${CMAKE_CURRENT_SOURCE_DIR}/node_modules/.package-lock.json)
add_custom_command(OUTPUT ${packages}
  COMMAND ${NPM} ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error
  DEPENDS package-lock.json
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMENT "Installing the dashboard's packages"
  VERBATIM)

set(out ${PROJECT_BINARY_DIR}/share/odh/web)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/* static/*)
add_custom_command(OUTPUT ${out}/app.js ${out}/app.css ${out}/index.html ${out}/icon.svg
  COMMAND ${NODE} build.js ${PROJECT_BINARY_DIR}/share/odh
  DEPENDS ${packages} ${sources} build.js tsconfig.json
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMENT "Bundling the dashboard"
  VERBATIM)
add_custom_target(dashboard ALL DEPENDS ${out}/app.js)

# Loaded by every Node process in a sandbox. It shares the dashboard's compiler and linter.
set(preload ${ODH_LIBEXEC_DIR}/node-proxy.cjs)
add_custom_command(OUTPUT ${preload}
  COMMAND ${esbuild} preload/node_proxy.ts --format=cjs --target=node12
          --log-level=warning --outfile=${preload}
  DEPENDS ${packages} preload/node_proxy.ts
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  VERBATIM)
add_custom_target(node-proxy ALL DEPENDS ${preload})

# The plugin for OpenCode, as a folder that `npm pack` takes.
set(source ${PROJECT_SOURCE_DIR}/sdk/opencode)
set(plugin ${PROJECT_BINARY_DIR}/share/odh/opencode)
file(GLOB sources CONFIGURE_DEPENDS ${source}/src/*.ts)
add_custom_command(OUTPUT ${plugin}/index.js
  COMMAND ${esbuild} ${source}/src/index.ts --bundle --platform=node --format=esm --target=es2022
          --log-level=warning --outfile=${plugin}/index.js
  DEPENDS ${packages} ${sources}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  VERBATIM)
foreach(file ${source}/package.json ${source}/README.md ${PROJECT_SOURCE_DIR}/LICENSE)
  cmake_path(GET file FILENAME name)
  configure_file(${file} ${plugin}/${name} COPYONLY)
endforeach()
add_custom_target(opencode-plugin ALL DEPENDS ${plugin}/index.js)
