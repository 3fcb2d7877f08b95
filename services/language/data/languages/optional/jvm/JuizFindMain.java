import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Chooses which of the classes in classes/ to run, and names it in classes/main.args. The arguments
 * are the class that the package names, which may be empty, and the name of the main source file.
 */
public final class JuizFindMain {
  private static final Path CLASSES = Path.of("classes");

  /** Loads the class, but runs none of its code. */
  private static boolean hasMain(String name) {
    try {
      Class<?> type = Class.forName(name, false, JuizFindMain.class.getClassLoader());
      return Modifier.isStatic(type.getDeclaredMethod("main", String[].class).getModifiers());
    } catch (ReflectiveOperationException | LinkageError e) {
      return false;
    }
  }

  /** A class file holds the name of its source as a constant, after the name's length. */
  private static boolean isFrom(Path file, String source) throws IOException {
    byte[] name = source.getBytes(StandardCharsets.UTF_8);
    String constant = "\0" + (char) name.length + new String(name, StandardCharsets.ISO_8859_1);
    return Files.readString(file, StandardCharsets.ISO_8859_1).contains(constant);
  }

  /** The lowest rank wins. */
  private static int rank(Path file, String name, String entry, String source) throws IOException {
    String simple = name.substring(name.lastIndexOf('.') + 1);
    if (name.equals(entry)) return -2;
    if (simple.equals(entry)) return -1;
    int base = isFrom(file, source) ? 0 : 10;
    String stem = source.substring(0, source.lastIndexOf('.'));
    if (simple.contains("$")) return base + 4;
    // Kotlin puts a file's own functions in such a class.
    if (simple.endsWith("Kt")) return base;
    if (simple.equalsIgnoreCase(stem)) return base + 1;
    return base + (simple.equals("Main") ? 2 : 3);
  }

  public static void main(String[] arguments) throws IOException {
    List<Path> files;
    try (Stream<Path> all = Files.walk(CLASSES)) {
      files = all.filter(f -> f.toString().endsWith(".class")).sorted().collect(Collectors.toList());
    }
    String best = null;
    int lowest = Integer.MAX_VALUE;
    for (Path file : files) {
      String name = CLASSES.relativize(file).toString().replaceAll("\\.class$", "").replace('/', '.');
      if (name.equals("JuizMain") || !hasMain(name)) continue;
      int rank = rank(file, name, arguments[0], arguments[1]);
      if (rank >= lowest) continue;
      best = name;
      lowest = rank;
    }
    if (best == null) {
      System.err.println("error: the program has no main function");
      System.exit(1);
    }
    Files.writeString(CLASSES.resolve("main.args"), "JuizMain \"" + best + "\"");
  }
}
