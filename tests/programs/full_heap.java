public class Main {
  public static void main(String[] arguments) {
    java.util.List<int[]> kept = new java.util.ArrayList<>();
    while (true) kept.add(new int[10000]);
  }
}
