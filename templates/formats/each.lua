-- A pandoc filter that converts 0.md, 1.md, … in one process, since starting pandoc costs more than a sheet does.
local function content(name)
  local file <close> = assert(io.open(name, "rb"))
  return file:read("a")
end

function Meta(meta)
  for number = 0, tonumber(meta.count) - 1 do
    local options = { columns = PANDOC_READER_OPTIONS.columns }
    local document = pandoc.read(content(number .. ".md"), meta.reader, options)
    local file <close> = assert(io.open(number .. ".out", "wb"))
    file:write(pandoc.write(document, meta.writer, {
      template = meta.writer == "typst" and content("page.typ") or nil,
      variables = { fonts = meta.writer == "typst" and content("fonts") or nil },
      wrap_text = "none",
      slide_level = 1,
    }))
  end
end
