# Turns a lane into OUTPUT/model.cpp. Modules in FOLDER take the place of the stock ones.
set(stock ${CMAKE_CURRENT_LIST_DIR}/../../sv)
if(EXISTS ${FOLDER}/lane.f)
  set(options -F ${FOLDER}/lane.f)
endif()
file(REMOVE_RECURSE ${OUTPUT})
# Some versions, 5.020 and 5.032 among them, take the statements of a function that is called on the
# right of <= for non-blocking ones, and shuffle them. -fno-reorder keeps any lane from that.
execute_process(
  COMMAND ${VERILATOR} --cc -O3 -fno-reorder -Wno-fatal --no-timing --x-assign fast --x-initial fast
          --Mdir ${OUTPUT} ${CMAKE_CURRENT_LIST_DIR}/signals.vlt ${stock}/sp_pkg.sv ${stock}/sp_math_pkg.sv
          ${options} -y ${FOLDER} -y ${stock} --top-module sp_lane --prefix Vsp_lane sp_lane
  COMMAND_ERROR_IS_FATAL ANY)

file(GLOB parts ${OUTPUT}/*.cpp)
list(TRANSFORM parts REPLACE "(.+)" "#include \"\\1\"\n")
file(WRITE ${OUTPUT}/model.cpp ${parts})
