import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;

/**
 * Starts the class that its first argument names, and tells the judge on descriptor 3 when a thread
 * dies. It uses no lambda and joins no strings, since either would slow the start.
 */
public final class JuizMain implements Thread.UncaughtExceptionHandler {
  // These are made ahead, since the heap may be full when they are needed.
  private final byte[] report = "Exception in thread \"".getBytes();
  private FileOutputStream judge;

  @Override
  public void uncaughtException(Thread thread, Throwable error) {
    try {
      if (judge != null) judge.write(report);
    } catch (IOException e) {
      Runtime.getRuntime().halt(1);
    }
    System.err.append("Exception in thread \"").append(thread.getName()).append("\" ");
    hideOwnFrames(error);
    error.printStackTrace();
  }

  private static void hideOwnFrames(Throwable error) {
    StackTraceElement[] frames = error.getStackTrace();
    int end = frames.length;
    while (end > 0 && frames[end - 1].getClassName().matches("JuizMain|.*\\.reflect\\..*")) --end;
    error.setStackTrace(Arrays.copyOf(frames, end));
  }

  private static void start(Class<?> type, String[] arguments) throws ReflectiveOperationException {
    Method main;
    try {
      main = type.getDeclaredMethod("main", String[].class);
    } catch (NoSuchMethodException e) {
      // From Java 25, main need not be static or take arguments.
      main = type.getDeclaredMethod("main");
    }
    Object instance = null;
    if (!Modifier.isStatic(main.getModifiers())) {
      Constructor<?> constructor = type.getDeclaredConstructor();
      constructor.setAccessible(true);
      instance = constructor.newInstance();
    }
    main.setAccessible(true);
    main.invoke(instance, main.getParameterCount() == 0 ? new Object[0] : new Object[] {arguments});
  }

  /** The harness for assertions. What the program prints goes to standard error. */
  private static void runAssertions(String name) throws Throwable {
    StringBuilder token = new StringBuilder();
    for (int c = System.in.read(); c > '\n'; c = System.in.read()) token.append((char) c);
    System.in.readAllBytes();
    PrintStream result = System.out;
    System.setOut(System.err);
    try {
      if (name.equals("-")) {
        result.append(token).append(" invalid\nthe test has no class with a main method");
      } else {
        start(Class.forName(name), new String[0]);
        result.append(token).println(" done");
      }
    } catch (InvocationTargetException e) {
      Throwable error = e.getCause();
      if (!(error instanceof AssertionError)) throw error;
      hideOwnFrames(error);
      error.printStackTrace();
      result.append(token).append(" wrong\nan assertion failed");
      StackTraceElement[] frames = error.getStackTrace();
      if (frames.length > 0) result.append(" at ").print(frames[0]);
    }
    result.flush();
    Runtime.getRuntime().halt(0);
  }

  public static void main(String[] words) throws Throwable {
    JuizMain handler = new JuizMain();
    try {
      handler.judge = new FileOutputStream("/proc/self/fd/3", true);
    } catch (IOException e) {
      // The operator's command may not give that descriptor.
    }
    Thread.setDefaultUncaughtExceptionHandler(handler);
    if (Boolean.getBoolean("juiz.harness")) runAssertions(words[0]);
    try {
      start(Class.forName(words[0]), Arrays.copyOfRange(words, 1, words.length));
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }
}
