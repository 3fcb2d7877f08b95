char cells[1000000000] = {1};

int main(int count, char** words) { return cells[count] + **words; }
