// Holds 100 MB in one array, and throws away far more.
public class Main {
  static int[] latest;

  public static void main(String[] arguments) {
    int[] kept = new int[25_000_000];
    for (int i = 0; i < 10000; ++i) latest = new int[10000];
    System.out.println(kept.length);
  }
}
