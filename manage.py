#!/usr/bin/env python
from todai_site.cli import main

if __name__ == "__main__":
    main()
