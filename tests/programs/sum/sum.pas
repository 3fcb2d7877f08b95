program sum;
uses math, sysutils;
var a, b: longint;
begin
  read(a, b);
  writeln(IntToStr(max(a, b) + min(a, b)))
end.
