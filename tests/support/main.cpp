#include <gmock/gmock.h>

#include <systemc>

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  // Any SystemC warning, such as one about a socket, fails its test.
  sc_core::sc_report_handler::set_actions(sc_core::SC_WARNING, sc_core::SC_THROW);
  return RUN_ALL_TESTS();
}
