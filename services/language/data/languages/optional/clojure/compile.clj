;; Takes the prepared folder and the sources, the main one first. Checks that their brackets and
;; strings are closed, and copies them to classes/, from where they run.
(require '[clojure.java.io :as io])

(defn check [source]
  (with-open [in (clojure.lang.LineNumberingPushbackReader. (io/reader source))]
    (try
      (binding [*read-eval* false]
        (while (not= ::end (read {:eof ::end :read-cond :allow} in))))
      (catch Exception error
        ;; Other errors may go away once the forms before them have run.
        (when-let [cause (re-find #"EOF while.*|Unmatched delimiter.*" (ex-message error))]
          (println (str source ":" (.getLineNumber in) ": " cause))
          (System/exit 1))))))

(let [[prepared & sources] *command-line-args*]
  (doseq [source sources]
    (check source)
    (io/make-parents "classes" source)
    (io/copy (io/file source) (io/file "classes" source)))
  (io/copy (io/file prepared "classes/JuizMain.class") (io/file "classes/JuizMain.class"))
  (spit "classes/main.args" (str "JuizMain clojure.main \"@/" (first sources) "\"")))
