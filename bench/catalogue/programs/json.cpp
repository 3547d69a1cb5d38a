#include <nlohmann/json.hpp>

#include <iostream>

int main() { std::cout << nlohmann::json::parse(std::cin).dump(2) << '\n'; }
