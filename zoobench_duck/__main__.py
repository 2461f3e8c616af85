from zoobench_duck.cli import main

main()
