' Written by warsheet. Excel may not tie a WG_ name in a file to an add-in until its formula is entered again.
Option Explicit
Option Private Module

Public Sub WarsheetBind(ByVal book As Workbook)
    Dim sheet As Worksheet, formulas As Collection, cell As Variant
    Dim wasSaved As Boolean, hadEvents As Boolean, calculation As Long
    Set formulas = New Collection
    wasSaved = book.Saved
    For Each sheet In book.Worksheets
        WarsheetCollect sheet, formulas
    Next
    If formulas.Count = 0 Then Exit Sub
    hadEvents = Application.EnableEvents
    On Error Resume Next
    calculation = Application.Calculation
    Application.EnableEvents = False
    Application.Calculation = xlCalculationManual
    WarsheetRelink book
    For Each cell In formulas
        WarsheetEnter cell
    Next
    Application.EnableEvents = hadEvents
    Application.Calculation = calculation
    book.Saved = wasSaved
End Sub

' Formulas are read a block at a time, as every workbook that is opened comes through here.
Private Sub WarsheetCollect(ByVal sheet As Worksheet, ByVal formulas As Collection)
    Dim block As Range, texts As Variant, down As Long, across As Long
    On Error GoTo NoFormulas
    For Each block In sheet.Cells.SpecialCells(xlCellTypeFormulas).Areas
        texts = block.Formula
        If IsArray(texts) Then
            For down = 1 To UBound(texts, 1)
                For across = 1 To UBound(texts, 2)
                    If WarsheetIsCall(texts(down, across)) Then formulas.Add block.Cells(down, across)
                Next
            Next
        ElseIf WarsheetIsCall(texts) Then
            formulas.Add block
        End If
    Next
NoFormulas:
End Sub

' Not AWG_SIZE(, and not xlwings Lite's _xldudf_WG_MEAN(.
Private Function WarsheetIsCall(ByVal formula As String) As Boolean
    WarsheetIsCall = UCase(formula) Like "*[!A-Z0-9_]WG_*(*"
End Function

' A workbook saved on another computer names the add-in by its path there.
Private Sub WarsheetRelink(ByVal book As Workbook)
    Dim links As Variant, link As Variant
    links = book.LinkSources(xlExcelLinks)
    If Not IsArray(links) Then Exit Sub
    For Each link In links
        If LCase(link) Like "*[\/]warsheet.xlam" And LCase(link) <> LCase(ThisWorkbook.FullName) Then
            book.ChangeLink link, ThisWorkbook.FullName, xlLinkTypeExcelLinks
        End If
    Next
End Sub

Private Sub WarsheetEnter(ByVal cell As Object)
    Dim formula As String
    If cell.HasArray Then
        If cell.Address = cell.CurrentArray.Cells(1, 1).Address Then WarsheetEnterArray cell.CurrentArray
        Exit Sub
    End If
    ' Formula2 keeps a spill a spill; an Excel too old for spills has only Formula.
    On Error Resume Next
    formula = cell.Formula2
    On Error GoTo 0
    If formula = "" Then
        cell.Formula = WarsheetPlain(cell.Formula)
    Else
        cell.Formula2 = WarsheetPlain(formula)
    End If
End Sub

' FormulaArray takes only 255 characters. Replace takes any length, but changes the user's Find settings.
Private Sub WarsheetEnterArray(ByVal block As Object)
    On Error GoTo TooLong
    block.FormulaArray = WarsheetPlain(block.Cells(1, 1).FormulaArray)
    Exit Sub
TooLong:
    block.Replace What:="_xludf.WG_", Replacement:="WG_", LookAt:=xlPart, MatchCase:=True
    block.Replace What:="WG_", Replacement:="WG_", LookAt:=xlPart, MatchCase:=True
End Sub

Private Function WarsheetPlain(ByVal formula As String) As String
    WarsheetPlain = Replace(formula, "_xludf.WG_", "WG_", 1, -1, vbTextCompare)
End Function
