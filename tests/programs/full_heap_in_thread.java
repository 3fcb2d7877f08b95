// The process exits with 0 although the thread that did the work has died.
public class FullHeapInThread {
  public static void main(String[] arguments) {
    Runnable work = () -> System.out.println(new long[1 << 28].length);
    new Thread(null, work, "worker", 1 << 26).start();
  }
}
