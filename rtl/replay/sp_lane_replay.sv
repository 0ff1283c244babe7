// Replays the vectors of `warpsim run --rtl-vectors FOLDER` through one sp_lane, back to back.
// Give it +vectors=FOLDER. It ends with PASS, or with $fatal. See docs/reference/rtl.md.
module sp_lane_replay;

  localparam int unsigned MostSms = 1024;
  localparam int unsigned MostWaitCycles = 250;
  localparam longint unsigned MostShown = 10;

  logic clk_i = 1'b0, rst_ni = 1'b0, valid_i = 1'b0, enable_i = 1'b1;
  logic [7:0] tag_i = '0;
  sp_pkg::control_t control_i = '0;
  logic [63:0] a_i = '0, b_i = '0, c_i = '0;
  logic valid_o, flag_o;
  logic [7:0] tag_o;
  logic [63:0] result_o;
  // They stay high for a lane that lacks the port.
  /* verilator lint_off UNDRIVEN */
  tri1 ready_o, supported_o;
  /* verilator lint_on UNDRIVEN */

  sp_lane u_lane (.*);

  // What is expected of the beats in flight, by tag. Bit 0 of `checks` is for the upper half of the
  // result, and bit 1 for the flag.
  logic [63:0]     results[256];
  logic            flags  [256];
  logic [1:0]      checks [256];
  string           origins[256];
  longint unsigned taken_at[256];

  longint unsigned cycle = 0, taken = 0, answered = 0, skipped = 0, wrong = 0;

  function automatic void check_answer(logic [7:0] tag);
    logic [63:0] mask = checks[tag][0] ? '1 : 64'hffff_ffff;
    if (tag_o !== tag) $fatal(1, "%s: tag_o is %0d where %0d is due", origins[tag], tag_o, tag);
    if ((result_o & mask) !== results[tag] || checks[tag][1] && flag_o !== flags[tag]) begin
      if (wrong < MostShown) begin
        $display("%s: the lane gives %0h with flag %0d, and the vector %0h with flag %0d",
                 origins[tag], result_o & mask, flag_o, results[tag], flags[tag]);
      end
      wrong++;
    end
  endfunction

  // Lets the inputs settle, looks at the outputs, and ends the cycle. Inputs change while the clock
  // is low.
  task automatic clock();
    #1;
    if (valid_i && ready_o) begin
      taken_at[tag_i] = cycle;
      taken++;
    end
    if (rst_ni && valid_o !== 1'b0) begin
      if (answered == taken) $fatal(1, "valid_o is not low, and nothing is in flight");
      check_answer(8'(answered));
      answered++;
    end else if (answered != taken && cycle - taken_at[8'(answered)] >= 64'(MostWaitCycles)) begin
      $fatal(1, "%s: no valid_o within %0d cycles", origins[8'(answered)], MostWaitCycles);
    end
    cycle++;
    clk_i = 1'b1;
    #1 clk_i = 1'b0;
  endtask

  task automatic send(string line, string origin);
    logic [63:0] control, a, b, c, result, flag, check;
    longint unsigned number = taken;
    if ($sscanf(line, "%h %h %h %h %h %h %h", control, a, b, c, result, flag, check) != 7 ||
        control >> $bits(control_i) != 0 || flag > 1 || check > 3) begin
      $fatal(1, "%s is not a vector", origin);
    end
    {tag_i, control_i, a_i, b_i, c_i} = {8'(number), $bits(control_i)'(control), a, b, c};
    results[tag_i] = result;
    flags[tag_i]   = flag[0];
    checks[tag_i]  = check[1:0];
    origins[tag_i] = origin;
    #1 valid_i = supported_o;
    if (!valid_i) skipped++;
    for (int unsigned waited = 0; valid_i && taken == number; waited++) begin
      if (waited > MostWaitCycles) $fatal(1, "%s: no ready_o within %0d cycles", origin, waited - 1);
      clock();
    end
    valid_i = 1'b0;
  endtask

  task automatic replay(string path);
    int file, number = 1;
    string line, instruction;
    file = $fopen(path, "r");
    if (file != 0) begin
      if ($fgets(line, file) == 0 || line != "# warpsim vectors 1\n")
        $fatal(1, "%s does not hold vectors of format 1", path);
      while ($fgets(line, file) != 0) begin
        number++;
        if (line[0] == "#") instruction = line.substr(2, line.len() - 2);
        else send(line, $sformatf("%s:%0d (%s)", path, number, instruction));
      end
      $fclose(file);
    end
  endtask

  initial begin
    string folder;
    if (!$value$plusargs("vectors=%s", folder)) $fatal(1, "name the vectors with +vectors=FOLDER");
    clock();
    rst_ni = 1'b1;
    clock();
    for (int unsigned sm = 0; sm < MostSms; sm++) replay($sformatf("%s/sm%0d.vec", folder, sm));
    while (answered != taken) clock();
    // In one more cycle valid_o must fall.
    clock();
    if (wrong != 0) $fatal(1, "FAIL: %0d of %0d results are wrong", wrong, answered);
    if (answered == 0) $fatal(1, "FAIL: %s has no vector that the lane supports", folder);
    $display("PASS: %0d results are right; the lane does not support %0d more", answered, skipped);
    $finish;
  end

endmodule
