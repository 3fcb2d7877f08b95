// A typical contest solution, for timing compiles.
#include <bits/stdc++.h>
using namespace std;

vector<pair<int, int>> roads[10001];

int main() {
  ios::sync_with_stdio(false);
  int n, a, b;
  cin >> n >> a >> b;
  for (int i = 1; i < n; ++i) {
    int p, q, d;
    cin >> p >> q >> d;
    roads[p].push_back({q, d});
    roads[q].push_back({p, d});
  }
  vector<int> distance(n + 1, -1);
  queue<int> next;
  next.push(a);
  distance[a] = 0;
  for (; !next.empty(); next.pop()) {
    for (auto [city, length] : roads[next.front()]) {
      if (distance[city] >= 0) continue;
      distance[city] = distance[next.front()] + length;
      next.push(city);
    }
  }
  cout << distance[b] << endl;
}
