import com.sun.source.util.JavacTask;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.tools.Diagnostic;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/**
 * javac, for files that are not named after their classes. Takes options and source files, writes
 * classes/, and says what to run in classes/main.args, an argument file for java. The property
 * juiz.entry may name the class to run.
 */
public final class JuizJavac {
  private static final class Source extends SimpleJavaFileObject {
    private final Path path;
    private final String text;

    Source(String name) throws IOException {
      super(Path.of(name).toUri(), Kind.SOURCE);
      path = Path.of(name);
      text = new String(Files.readAllBytes(path), StandardCharsets.UTF_8);
      // On the source path, a file such as Stack.java would pass for the class of that name.
      Files.delete(path);
    }

    @Override
    public String getName() {
      return path.toString();
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
      return text;
    }

    @Override
    public boolean isNameCompatible(String simpleName, Kind kind) {
      return kind == Kind.SOURCE && !simpleName.endsWith("-info");
    }
  }

  private static boolean failed;

  private static void report(Diagnostic<? extends JavaFileObject> diagnostic) {
    System.err.println(diagnostic);
    failed |= diagnostic.getKind() == Diagnostic.Kind.ERROR;
  }

  private static void stopForWantOfMain() {
    System.err.println("error: no class has a method public static void main(String[] args)");
    System.exit(1);
  }

  private static boolean isMain(ExecutableElement method) {
    if (!method.getSimpleName().contentEquals("main")) return false;
    String type = method.asType().toString().replace("...", "[]");
    boolean takesArguments = type.equals("(java.lang.String[])void");
    // From Java 25, main need not be public or static, or take arguments.
    if (Runtime.version().feature() >= 25) return takesArguments || type.equals("()void");
    return takesArguments
        && method.getModifiers().containsAll(List.of(Modifier.PUBLIC, Modifier.STATIC));
  }

  private static void findMains(Iterable<? extends Element> elements, List<TypeElement> found) {
    for (TypeElement type : ElementFilter.typesIn(elements)) {
      List<? extends Element> members = type.getEnclosedElements();
      if (ElementFilter.methodsIn(members).stream().anyMatch(JuizJavac::isMain)) found.add(type);
      findMains(members, found);
    }
  }

  private static boolean isIn(JavacTask task, TypeElement type, Source source) {
    JavaFileObject file = Trees.instance(task).getPath(type).getCompilationUnit().getSourceFile();
    return file.getName().equals(source.getName());
  }

  /** Helpers and pasted library classes often bring a main of their own. The lowest rank wins. */
  private static int rank(JavacTask task, TypeElement type, Source first) {
    String entry = System.getProperty("juiz.entry", "");
    String name = type.getSimpleName().toString();
    if (type.getQualifiedName().contentEquals(entry)) return -2;
    if (name.equals(entry)) return -1;
    int base = isIn(task, type, first) ? 0 : 10;
    if (type.getNestingKind().isNested()) return base + 4;
    if (type.getModifiers().contains(Modifier.PUBLIC)) return base;
    if (first.path.endsWith(name + ".java")) return base + 1;
    return base + (name.equals("Main") ? 2 : 3);
  }

  public static void main(String[] arguments) throws IOException {
    Path classes = Files.createDirectories(Path.of("classes"));
    List<String> options = new ArrayList<>(List.of("-d", classes.toString(), "-proc:none"));
    List<Source> sources = new ArrayList<>();
    for (String argument : arguments) {
      if (argument.endsWith("module-info.java")) {
        // The classes run from the class path. javac would find this file even if it is not named.
        Files.delete(Path.of(argument));
      } else if (argument.endsWith(".java")) {
        sources.add(new Source(argument));
      } else {
        options.add(argument);
      }
    }
    if (sources.isEmpty()) stopForWantOfMain();
    JavacTask task =
        (JavacTask)
            ToolProvider.getSystemJavaCompiler()
                .getTask(null, null, JuizJavac::report, options, null, sources);
    // After a syntax error, later stages would only add noise.
    task.parse();
    if (failed) System.exit(1);
    List<TypeElement> mains = new ArrayList<>();
    findMains(task.analyze(), mains);
    if (failed) System.exit(1);
    // A program's own main must not run in the place of a test. JuizMain refuses a test with none.
    boolean isTest = sources.get(0).getName().equals("JuizTest.java");
    if (isTest) mains.removeIf(type -> !isIn(task, type, sources.get(0)));
    if (mains.isEmpty() && !isTest) stopForWantOfMain();
    mains.sort(Comparator.comparingInt(type -> rank(task, type, sources.get(0))));
    String main = mains.isEmpty() ? "-" : task.getElements().getBinaryName(mains.get(0)).toString();
    // An operator's own preparation may not have built JuizMain.
    try (InputStream starter = JuizJavac.class.getResourceAsStream("JuizMain.class")) {
      if (starter != null) Files.copy(starter, classes.resolve("JuizMain.class"));
      Files.writeString(classes.resolve("main.args"), starter == null ? main : "JuizMain " + main);
    }
    task.generate();
    System.exit(failed ? 1 : 0);
  }
}
