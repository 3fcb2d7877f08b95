package br.contest.round1;

import java.util.Scanner;

class PastedLibrary {
  public static void main(String[] arguments) {
    System.out.println("not the solution");
  }
}

public class Adição {
  public static void main(String... arguments) {
    Scanner in = new Scanner(System.in);
    System.out.println(in.nextInt() + in.nextInt());
  }
}
