import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.StreamTokenizer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Scanner;
import java.util.StringTokenizer;
import java.util.TreeSet;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;

/**
 * Compiles the other Java files here into classes/, and writes run.jsa, an archive of the JDK's
 * classes that contest programs use. A JVM that maps it starts sooner.
 */
public final class JuizPrepare {
  /** The archive holds what this loads. */
  public static final class Sample {
    public static void main(String[] arguments) throws IOException {
      BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
      new StreamTokenizer(in).nextToken();
      Scanner words = new Scanner("1 2 0.5 word\n3 4\n");
      long number = words.nextInt() + words.nextLong();
      double decimal = words.nextDouble();
      String word = words.next() + words.nextLine() + new StringTokenizer("a b").nextToken();
      int[] numbers =
          Arrays.stream(words.nextLine().split("\\s+")).mapToInt(Integer::parseInt).toArray();
      Arrays.sort(numbers);
      List<Integer> list = Arrays.stream(numbers).boxed().collect(Collectors.toList());
      list.sort(Comparator.comparingInt(item -> -item));
      list.sort((a, b) -> a - b);
      Collections.sort(new LinkedList<>(new PriorityQueue<>(new TreeSet<>(new ArrayDeque<>(list)))));
      PrintWriter out = new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out)));
      out.printf("%d %.2f %s%n", number, decimal, new BigDecimal("1.5").pow(99).toBigInteger());
      out.println(number + " " + numbers[0]);
      out.println("Case " + numbers[0] + ": " + word);
      out.println(list.stream().map(String::valueOf).collect(Collectors.joining(" ")));
      out.flush();
    }
  }

  private static void java(String... arguments) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(arguments));
    command.add(0, System.getProperty("java.home") + "/bin/java");
    command.add(1, "-XX:-UsePerfData");
    new ProcessBuilder(command).inheritIO().start().waitFor();
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    String[] words = {"-d", "classes", "JuizJavac.java", "JuizMain.java", "JuizPrepare.java"};
    if (ToolProvider.getSystemJavaCompiler().run(null, null, null, words) != 0) System.exit(1);
    // A JVM that can make no archive only starts later, so these two may fail.
    java("-XX:DumpLoadedClassList=loaded", "-cp", "classes", "JuizMain", "JuizPrepare$Sample");
    Path loaded = Path.of("loaded");
    Path usual = Path.of(System.getProperty("java.home"), "lib", "classlist");
    if (!Files.exists(loaded) || !Files.exists(usual)) return;
    // Both lists may number their classes, and the numbers would clash.
    Files.writeString(
        loaded, Files.readString(usual).replaceAll(" id: .*", ""), StandardOpenOption.APPEND);
    java("-Xshare:dump", "-XX:SharedClassListFile=loaded", "-XX:SharedArchiveFile=run.jsa");
  }
}
