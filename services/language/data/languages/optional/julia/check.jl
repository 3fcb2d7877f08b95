# Checks the syntax of the files that are its arguments.
for name in ARGS, form in Meta.parseall(read(name, String), filename=name).args
    if Meta.isexpr(form, (:error, :incomplete))
        showerror(stderr, form.args[1])
        exit(1)
    end
end
