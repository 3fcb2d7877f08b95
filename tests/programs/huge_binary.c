char cells[100000000] = {1};

int main(int count, char** words) { return cells[count] + **words; }
