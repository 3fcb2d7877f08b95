// Carolina's part was pasted from Lia's, and one name was left as it was.

#include <cstdio>

int main() {
  int l1, l2, c1, c2;
  if (scanf("%d%d%d%d", &l1, &l2, &c1, &c2) != 4) return 1;
  int lia = l1 + l2, carol = c1 + c2;
  if (l1 == l2) lia *= 2;
  if (l1 == l2 + 1 || l2 == l1 + 1) lia *= 3;
  if (c1 == c2) carol *= 2;
  if (c1 == c2 + 1 || c2 == l1 + 1) carol *= 3;
  if (lia == carol) {
    puts("empate");
  } else {
    puts(lia > carol ? "Lia" : "Carolina");
  }
}
