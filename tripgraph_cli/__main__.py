from tripgraph_cli.main import main

main()
