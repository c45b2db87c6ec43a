# Writes the bytes of INPUT, and a closing 0, to OUTPUT as a C initialiser list.
file(READ ${INPUT} hex HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
file(WRITE ${OUTPUT} "${bytes}0\n")
