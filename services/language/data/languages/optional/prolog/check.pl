% Checks the syntax of the files that are its arguments, with the operators that they declare.

:- use_module(library(prolog_source)).
:- dynamic failed/0.

user:message_hook(error(syntax_error(_), _), error, _) :- assertz(failed), fail.

read_all(In) :-
    catch(prolog_read_source_term(In, Term, _, []), Error, print_message(error, Error)),
    ( Term == end_of_file -> true ; read_all(In) ).

check :-
    current_prolog_flag(argv, Files),
    forall(member(File, Files),
           ( prolog_open_source(File, In), style_check(-singleton), read_all(In) )),
    ( failed -> halt(1) ; halt(0) ).
