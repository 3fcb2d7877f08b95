%% Compiles the files that are its arguments into ebin/, with a module juiz_start that calls main/1
%% or main/0 of the first. As in an escript, a file need not name its module or export anything.
main([Main | Others]) ->
    ok = filelib:ensure_dir("ebin/"),
    {Module, Forms} = build(Main),
    [build(Other) || Other <- Others],
    Call = case lists:sort([Arity || {function, _, main, Arity, _} <- Forms, Arity < 2]) of
        [] -> io:format("~ts: there is no function main/0 or main/1~n", [Main]), halt(1);
        [0 | _] -> "main()";
        [1] -> "main(init:get_plain_arguments())"
    end,
    Start = io_lib:format(
        "start() -> try ~w:~s of _ -> halt(0) catch Kind:Why:Stack -> "
        "io:format(standard_error, \"~~p~~n\", [{Kind, Why, Stack}]), halt(1) end.~n",
        [Module, Call]),
    ok = file:write_file("juiz_start.erl", Start),
    build("juiz_start.erl").

build(File) ->
    {ok, Text} = file:read_file(File),
    ok = file:write_file(File, re:replace(Text, "^#!", "%")),
    {ok, [Origin | Forms]} = epp:parse_file(File, [{includes, ["."]}]),
    Name = [{attribute, 1, module, list_to_atom("juiz_" ++ Stem)}
            || [] == [named || {attribute, _, module, _} <- Forms],
               Stem <- [case File of "juiz_start.erl" -> "start"; _ -> "main" end]],
    case compile:forms([Origin | Name] ++ Forms, [export_all, nowarn_export_all, report_errors]) of
        {ok, Module, Code} ->
            ok = file:write_file(["ebin/", atom_to_list(Module), ".beam"], Code),
            {Module, Forms};
        error ->
            halt(1)
    end.
