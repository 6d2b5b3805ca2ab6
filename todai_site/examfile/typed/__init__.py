"""Reading a page that someone pasted or typed. `page.read_page` runs the steps, one module each, in order."""
