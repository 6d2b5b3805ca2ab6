from todai_site.cli import main

main()
