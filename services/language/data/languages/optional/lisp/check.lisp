;;; Checks that the brackets and strings of the files that are its arguments are closed. It can check
;;; no more, since a form may change how the later ones are read.
(set-dispatch-macro-character #\# #\! (lambda (in &rest rest) (declare (ignore rest)) (read-line in) (values)))
(dolist (name (rest *posix-argv*))
  (with-open-file (in name)
    (handler-case (let ((*read-suppress* t))
                    (loop while (peek-char t in nil) do (read in nil)))
      (end-of-file ()
        (format t "~a: a bracket or a string is not closed~%" name)
        (exit :code 1))
      (reader-error (error)
        (format t "~a: ~a~%" name error)
        (exit :code 1)))))
