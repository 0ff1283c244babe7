# Turns a lane into OUTPUT/model.cpp. Modules in FOLDER take the place of the stock ones.
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH rtl)
if(ALL_NETS)
  list(APPEND options --public-flat-rw)
endif()
if(EXISTS ${FOLDER}/lane.f)
  list(APPEND options -F ${FOLDER}/lane.f)
endif()
file(REMOVE_RECURSE ${OUTPUT})
execute_process(
  COMMAND ${VERILATOR} -f ${rtl}/cosim/verilated/options.f --Mdir ${OUTPUT} ${rtl}/cosim/verilated/signals.vlt
          ${rtl}/sv/sp_pkg.sv ${rtl}/sv/sp_math_pkg.sv ${options} -y ${FOLDER} -y ${rtl}/sv
          --top-module sp_lane --prefix Vsp_lane sp_lane
  COMMAND_ERROR_IS_FATAL ANY)

file(GLOB parts ${OUTPUT}/*.cpp)
list(TRANSFORM parts REPLACE "(.+)" "#include \"\\1\"\n")
file(WRITE ${OUTPUT}/model.cpp ${parts})

# A lane.f may bring in files from anywhere.
file(STRINGS ${OUTPUT}/Vsp_lane__verFiles.dat read REGEX "^S .*\"[^\"]*\\.(s?vh?|f)\"$")
list(TRANSFORM read REPLACE "^.*\"([^\"]*)\"$" "\\1")
list(PREPEND read ${OUTPUT}/model.cpp:)
list(TRANSFORM read REPLACE " " "\\\\ ")
list(JOIN read " " rule)
file(WRITE ${OUTPUT}/model.d "${rule}\n")
