# `warpsim exec` finds the package relative to itself, and Debian's Python finds it under /usr.
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.py */py.typed pyproject.toml)
foreach(file IN LISTS files)
  configure_file(${file} ${PROJECT_BINARY_DIR}/share/warpsim/python/${file} COPYONLY)
  cmake_path(GET file PARENT_PATH folder)
  install(FILES ${file} DESTINATION share/warpsim/python/${folder})
endforeach()
file(CONFIGURE OUTPUT warpsim.pth CONTENT "../../../share/warpsim/python\n")
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/warpsim.pth DESTINATION lib/python3/dist-packages)
