% Loads the main file, which is its argument, and the sources beside it. Then it calls main/0, unless
% a directive has started the program. Prolog itself would only warn of a goal that fails or throws.

:- module(juiz_run, []).
:- dynamic entry/1, started/0, initialized/0.

user:message_hook(Message, Kind, Lines) :-
    is_fatal(Message, Kind),
    print_message_lines(user_error, kind(error), Lines),
    halt(1).

% GNU Prolog lacks some of the built-in predicates, so programs define them.
is_fatal(Message, error) :- Message \= error(permission_error(modify, static_procedure, _), _).
is_fatal(goal_failed(_, _), warning).
is_fatal(init_goal(_, _, _), _).
is_fatal(initialization_failure(_, _), _).
is_fatal(error(_, _), warning).

user:term_expansion((:- Directive), []) :-
    prolog_load_context(module, user),
    note(Directive).

% It succeeds only for a directive that run/0 takes over.
note(initialization(Goal, main)) :- !, assertz(entry(Goal)).
note(initialization(_)) :- assertz(initialized), fail.
note(Directive) :- sub_term(Goal, Directive), Goal == main, \+ sub_term(main/_, Directive), assertz(started), fail.

start :- entry(Goal), !, user:Goal.
start :- started, !.
start :- initialized, \+ current_predicate(user:main/0), !.
start :- user:main.

run :-
    current_prolog_flag(argv, [Main|Arguments]),
    set_prolog_flag(argv, Arguments),
    prompt(_, ''),
    style_check(-singleton),
    file_directory_name(Main, Folder),
    directory_files(Folder, Names),
    forall(( member(Name, Names), file_name_extension(_, pl, Name),
             atomic_list_concat([Folder, /, Name], File), File \== Main ),
           load_files(user:File, [if(not_loaded)])),
    load_files(user:Main, []),
    start,
    halt(0).
