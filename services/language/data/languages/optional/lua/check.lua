-- Checks the syntax of the files that are its arguments.
for _, name in ipairs(arg) do
  local loaded, message = loadfile(name)
  if not loaded then
    io.stderr:write(message, "\n")
    os.exit(1)
  end
end
