class Deep {
  static int depth(int n) {
    return n == 0 ? 0 : depth(n - 1) + 1;
  }

  public static void main(String[] arguments) {
    System.out.println(depth(new java.util.Scanner(System.in).nextInt()));
  }
}
