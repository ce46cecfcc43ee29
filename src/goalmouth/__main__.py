from goalmouth.cli import main

main()
